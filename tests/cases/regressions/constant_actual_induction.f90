subroutine s(n,k,a)
integer a(*)
do i=1,n
k=k+i
a(k)=i
end do
end
program p
integer a(900)
a=0
call s(0,0,a)
k=0
call s(20+command_argument_count(),k,a)
print *,sum(a)
end
