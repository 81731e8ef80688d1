subroutine s(n,a,h)
integer,allocatable::h(:)
integer a(n)
do i=1,n
h(:)=i
a(i)=sum(h)
end do
end
program p
interface
subroutine s(n,a,h)
integer,allocatable::h(:)
integer a(n)
end
end interface
integer,allocatable::h(:)
integer a(50)
call s(0,a,h)
allocate(h(3))
call s(50,a,h)
print *,h,sum(a)
end
