subroutine s(n,a,w)
integer a(*),w
do i=1,n
if(a(i)<0) w=w+1
a(i)=i
end do
end
program p
integer a(900000)
a=1
call s(900000,a,0)
print *,a(77)
end
