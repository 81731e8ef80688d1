subroutine s(n,a)
integer,allocatable::h(:)
integer a(n)
if(n>0) allocate(h(3))
if(n>0) h=0
do i=1,n
h(a(i))=h(a(i))+1
end do
if(n>0) print *,h
end
program p
integer a(50)
a=2
call s(50,a)
call s(command_argument_count(),a)
end
